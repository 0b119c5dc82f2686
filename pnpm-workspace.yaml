packages:
  - schemas
  - packages/*
  - services/*
  - infra
  - test

allowBuilds:
  cpu-features: false
  esbuild: false
  protobufjs: false
  ssh2: false
patchedDependencies:
  kafkajs@2.2.4: infra/patches/kafkajs@2.2.4.patch
saveExact: true

verifyDepsBeforeRun: install
