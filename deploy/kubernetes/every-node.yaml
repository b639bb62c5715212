# What the pods of all five roles have in common. A node takes its pod's name.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-node
spec:
  template:
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: pleiad
          image: pleiad
          envFrom:
            - configMapRef: { name: settings }
          env:
            - name: node.roles
              valueFrom:
                fieldRef: { fieldPath: "metadata.labels['app.kubernetes.io/component']" }
            - name: network.publish_host
              valueFrom:
                fieldRef: { fieldPath: status.podIP }
            - name: security.password
              valueFrom:
                secretKeyRef: { name: secrets, key: PLEIAD_PASSWORD }
            - name: security.cluster_secret
              valueFrom:
                secretKeyRef: { name: secrets, key: PLEIAD_CLUSTER_SECRET }
            - name: nats.password
              valueFrom:
                secretKeyRef: { name: secrets, key: PLEIAD_NATS_PASSWORD }
          # There is no liveness probe: a node without a leader is unready, and a restart would not give it one.
          readinessProbe:
            exec: { command: [pleiad, health] }
            periodSeconds: 5
            timeoutSeconds: 10
          # A Service takes a moment to stop sending requests to a pod that is going.
          lifecycle:
            preStop:
              exec: { command: [sleep, '5'] }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/pleiad }
