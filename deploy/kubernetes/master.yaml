apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: master
  labels: &labels { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: master }
spec:
  replicas: 3
  serviceName: master
  # None is ready until two have met.
  podManagementPolicy: Parallel
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: pleiad
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { memory: 1Gi }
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
          requests: { storage: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: master
spec:
  # The seed host: its name stands for every master's address, before there is a leader too.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: master }
  ports:
    - { name: grpc, port: 9300 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: master
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: master }
