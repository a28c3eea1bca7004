runtime:
  name: nodejs
  options:
    # Otherwise a yarn.lock above PULUMI_HOME makes the CLI use yarn, which ignores the shrinkwrap.
    packagemanager: npm
    production: true
requiredPulumiVersion: ">=3.125.0"
description: Blocks updates that would shrink a live EKS node group, Auto Scaling group or ECS service.
