apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: &labels { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: gateway }
spec:
  replicas: 2
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: pleiad
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 1Gi }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: *labels }
      volumes:
        - { name: data, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: { app.kubernetes.io/name: pleiad, app.kubernetes.io/component: gateway }
  ports:
    - { name: http, port: 9200 }
