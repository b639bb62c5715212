version: v2
plugins:
  - local: protoc-gen-ts_proto
    out: generated
    strategy: all
    opt:
      - env=node
      - esModuleInterop=true
      - importSuffix=.js
      - outputServices=generic-definitions
      - outputJsonMethods=false
      - useExactTypes=false
      - useMapType=true
      - removeEnumPrefix=true
      - unrecognizedEnum=false
