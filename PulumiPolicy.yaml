runtime: nodejs
description: Blocks updates that would shrink a live EKS node group or Auto Scaling group.
