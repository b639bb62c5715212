apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: data
  labels: &labels { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: data }
spec:
  replicas: 2
  serviceName: data
  podManagementPolicy: Parallel
  # A pod is ready before its shards have recovered, so a rolling update could stop a shard's only good copy.
  updateStrategy: { type: OnDelete }
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: pleiad
          resources:
            requests: { cpu: 1, memory: 4Gi }
            limits: { memory: 4Gi }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: *labels }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 50Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: data
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: data }
  ports:
    - { name: grpc, port: 9300 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: data
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: data }
