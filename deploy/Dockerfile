# `make image` builds this, from the folder that scripts/stage-image.js fills. The base must have glibc.
ARG NODE_IMAGE=node:24-slim
FROM ${NODE_IMAGE}

# RocksDB's binding needs libatomic, which the slim images lack.
RUN set -e; \
    if [ ! -e /lib/*-linux-gnu/libatomic.so.1 ]; then \
      apt-get update; \
      apt-get install -y --no-install-recommends libatomic1; \
      rm -rf /var/lib/apt/lists/*; \
    fi; \
    install -d -o 1000 -g 1000 /var/lib/pleiad; \
    mkdir -p /usr/local/bin; \
    ln -s /opt/pleiad/dist/services/host/main.js /usr/local/bin/pleiad

# The dependencies come first, as they change least.
COPY dependencies/node_modules /opt/pleiad/node_modules
COPY package /opt/pleiad

# Off loopback, a node does not start until it is given credentials or told to do without.
ENV NODE_ENV=production \
    PLEIAD_SETTING_NETWORK_HOST=0.0.0.0

# A number, so that Kubernetes can tell that it is not root. The default path.data is below the working directory.
USER 1000:1000
WORKDIR /var/lib/pleiad
VOLUME /var/lib/pleiad
EXPOSE 9200 9300

HEALTHCHECK --interval=5s --timeout=10s --start-period=2m CMD ["pleiad", "health"]
ENTRYPOINT ["pleiad"]
