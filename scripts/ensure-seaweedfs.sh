#!/bin/sh
# Installs the S3 server that `make test-s3` runs against into the folder $1, unless `weed` is at hand.
set -eu

if [ -x "$1/bin/weed" ] || command -v weed >/dev/null; then exit 0; fi
if ! command -v micromamba >/dev/null; then
  echo "The S3 tests need SeaweedFS's \`weed\` on the PATH, or micromamba to install it with." >&2
  exit 1
fi
micromamba create -y -q -p "$1" -c conda-forge seaweedfs
