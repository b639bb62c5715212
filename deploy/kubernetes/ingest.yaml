apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingest
  labels: &labels { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: ingest }
spec:
  replicas: 1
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
      volumes:
        - { name: data, emptyDir: {} }
