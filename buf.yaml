version: v2
modules:
  - path: proto
lint:
  use: [STANDARD]
  except:
    # The internal package is versioned with the program, and services share messages on purpose.
    - PACKAGE_VERSION_SUFFIX
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
breaking:
  use: [FILE]
  ignore: [proto/pleiad/internal]
