# A cluster with each role in a container of its own. `make up` builds the image, writes the secrets to .env, and starts it.
name: pleiad

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: '3' }

x-node: &node
  <<: *confined
  image: ${PLEIAD_IMAGE:-pleiad}
  # A node sizes its caches and queues by this.
  mem_limit: 1g
  stop_grace_period: 70s

x-settings: &settings
  cluster.initial_master_nodes: master-1,master-2,master-3
  # Beside NATS, so that a node can start while that is down.
  discovery.seed_hosts: master-1,master-2,master-3
  nats.servers: nats
  nats.user: pleiad
  nats.password: ${PLEIAD_NATS_PASSWORD:?make up generates it}
  security.password: ${PLEIAD_PASSWORD:?make up generates it}
  security.cluster_secret: ${PLEIAD_CLUSTER_SECRET:?make up generates it}

services:
  nats:
    <<: *confined
    image: ${NATS_IMAGE:-nats:2.11}
    user: '1000:1000'
    command: [--config, /etc/nats.conf]
    environment:
      NATS_PASSWORD: ${PLEIAD_NATS_PASSWORD:?make up generates it}
    volumes: ['./nats.conf:/etc/nats.conf:ro']

  master-1:
    <<: *node
    environment: { <<: *settings, node.name: master-1, node.roles: master }
    volumes: ['master-1:/var/lib/pleiad']

  master-2:
    <<: *node
    environment: { <<: *settings, node.name: master-2, node.roles: master }
    volumes: ['master-2:/var/lib/pleiad']

  master-3:
    <<: *node
    environment: { <<: *settings, node.name: master-3, node.roles: master }
    volumes: ['master-3:/var/lib/pleiad']

  data-1:
    <<: *node
    environment: { <<: *settings, node.name: data-1, node.roles: data }
    mem_limit: ${DATA_MEMORY:-2g}
    volumes: ['data-1:/var/lib/pleiad']

  data-2:
    <<: *node
    environment: { <<: *settings, node.name: data-2, node.roles: data }
    mem_limit: ${DATA_MEMORY:-2g}
    volumes: ['data-2:/var/lib/pleiad']

  ingest:
    <<: *node
    environment: { <<: *settings, node.name: ingest, node.roles: ingest }
    volumes: ['ingest:/var/lib/pleiad']

  coordinator:
    <<: *node
    environment: { <<: *settings, node.name: coordinator, node.roles: coordinator }
    volumes: ['coordinator:/var/lib/pleiad']
    ports: ['127.0.0.1:${GRPC_PORT:-9300}:9300']

  gateway:
    <<: *node
    environment: { <<: *settings, node.name: gateway, node.roles: gateway }
    volumes: ['gateway:/var/lib/pleiad']
    ports: ['127.0.0.1:${HTTP_PORT:-9200}:9200']

volumes:
  master-1:
  master-2:
  master-3:
  data-1:
  data-2:
  ingest:
  coordinator:
  gateway:
