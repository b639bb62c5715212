# One server is enough: it stores nothing, and the cluster goes on without it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: nats
  labels: &labels { app.kubernetes.io/name: nats }
spec:
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: nats
          image: nats:2.11
          args: [--config, /etc/nats/nats.conf]
          env:
            - name: NATS_PASSWORD
              valueFrom:
                secretKeyRef: { name: secrets, key: PLEIAD_NATS_PASSWORD }
          readinessProbe:
            tcpSocket: { port: 4222 }
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/nats }
      volumes:
        - name: config
          configMap: { name: nats }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nats
data:
  nats.conf: |
    authorization { user: pleiad, password: $NATS_PASSWORD }
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  selector: { app.kubernetes.io/name: nats }
  ports:
    - { name: nats, port: 4222 }
