packages:
  - schemas
  - packages/*
  - services/*
  - infra
  - test

verifyDepsBeforeRun: install

allowBuilds:
  cpu-features: false
  esbuild: false
  protobufjs: false
  ssh2: false
saveExact: true
