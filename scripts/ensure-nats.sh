#!/bin/sh
# Installs nats-server if it is missing and that takes no password. Otherwise says how.
PATH="$PATH:/usr/sbin"
has() { command -v "$1" >/dev/null 2>&1; }

has nats-server && exit 0

if has brew; then
  brew install nats-server
elif has apt-get; then
  [ "$(id -u)" = 0 ] || as_root="sudo -n"
  {
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq --no-install-recommends nats-server
  } >/dev/null 2>&1
fi

has nats-server && exit 0
echo "nats-server is missing: run 'sudo apt-get install nats-server' or 'brew install nats-server', or see https://nats.io/download" >&2
exit 1
