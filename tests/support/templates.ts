// CloudFormation templates in the shapes that CDK emits.
export const ASG_TYPE = "AWS::AutoScaling::AutoScalingGroup";
export const WILL_REPLACE = { AutoScalingReplacingUpdate: { WillReplace: true } };
export const KEEP_UNEDITED = { AutoScalingScheduledAction: { IgnoreUnmodifiedGroupSizeProperties: true } };

/** As `cluster.addCapacity()` writes it. `group` goes into the group's properties, and `entry` beside them. */
export const capacity = ({ image = "ami-1", group = {}, entry = {}, guard = {}, more = {}, ...sections } = {}) => ({
  Resources: {
    Fleet: {
      Type: ASG_TYPE,
      Properties: {
        MinSize: "1",
        MaxSize: "30",
        LaunchTemplate: {
          LaunchTemplateId: { Ref: "Boot" },
          Version: { "Fn::GetAtt": ["Boot", "LatestVersionNumber"] },
        },
        ...group,
      },
      UpdatePolicy: { ...WILL_REPLACE, ...KEEP_UNEDITED },
      ...entry,
    },
    Boot: {
      Type: "AWS::EC2::LaunchTemplate",
      Properties: {
        LaunchTemplateData: { ImageId: image, SecurityGroupIds: [{ "Fn::GetAtt": ["Guard", "GroupId"] }] },
      },
    },
    Guard: { Type: "AWS::EC2::SecurityGroup", Properties: { GroupDescription: "hosts", ...guard } },
    ...more,
  },
  ...sections,
});

/** As `cluster.addNodegroupCapacity()` writes it. */
export const managed = ({ desired = 2, max = 30, pool = {}, more = {}, ...sections } = {}) => ({
  Resources: {
    Pool: {
      Type: "AWS::EKS::Nodegroup",
      Properties: {
        ClusterName: "main",
        NodeRole: "arn:aws:iam::111111111111:role/nodes",
        Subnets: ["subnet-a"],
        ScalingConfig: { MinSize: 1, MaxSize: max, DesiredSize: desired },
        ...pool,
      },
    },
    ...more,
  },
  ...sections,
});

export const TOPIC = { Topic: { Type: "AWS::SNS::Topic" } };
