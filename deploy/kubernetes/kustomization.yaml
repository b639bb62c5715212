# `make deploy/kubernetes/.env`, and then `kubectl apply -k deploy/kubernetes`. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pleiad

# Name the image that you have pushed.
images:
  - name: pleiad
    newName: registry.example.com/pleiad
    newTag: 0.1.0

resources:
  - namespace.yaml
  - nats.yaml
  - master.yaml
  - data.yaml
  - ingest.yaml
  - coordinator.yaml
  - gateway.yaml
  - network-policy.yaml

patches:
  - path: every-node.yaml
    target:
      kind: Deployment|StatefulSet
      labelSelector: app.kubernetes.io/name=pleiad

configMapGenerator:
  - name: settings
    literals:
      - cluster.initial_master_nodes=master-0,master-1,master-2
      - discovery.seed_hosts=master
      - nats.servers=nats
      - nats.user=pleiad

secretGenerator:
  - name: secrets
    envs: [.env]

# A name that followed the content would restart every pod at once.
generatorOptions:
  disableNameSuffixHash: true
