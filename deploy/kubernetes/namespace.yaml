apiVersion: v1
kind: Namespace
metadata:
  name: pleiad
  labels:
    pod-security.kubernetes.io/enforce: restricted
