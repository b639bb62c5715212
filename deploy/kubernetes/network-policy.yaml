# From other namespaces, only the two public APIs can be reached.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: within-the-cluster
spec:
  podSelector: {}
  ingress:
    - from:
        - podSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rest
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: gateway }
  ingress:
    - ports: [{ port: 9200 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: grpc
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: coordinator }
  ingress:
    - ports: [{ port: 9300 }]
