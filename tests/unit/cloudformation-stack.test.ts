import assert from "node:assert/strict";
import { cloudFormationStack } from "../../core/kinds/cloudformation/stack";
import { template } from "../support/eks-fixtures";

const groupsOf = (props) => cloudFormationStack.groups(props, new Map());
const read = (desired, rest = "", props = {}) => groupsOf({ templateBody: template({ desired }) + rest, ...props })[0];
const parameter = (type) => `Parameters: { Size: { Type: "${type}", Default: "7" } }`;

describe("a size in a CloudFormation template", () => {
  it("is read as a number, a string, an alias or a Ref in either form", () => {
    assert.deepEqual(
      ["0", "'3'"].map((size) => read(size).sizes.desired),
      [0, 3],
    );
    assert.equal(read("&size !Ref Size\n            Cooldown: *size", parameter("Number")).sizes.desired, 7);
    assert.equal(read("{ Ref: Size }", parameter("Number"), { parameters: { Size: "9" } }).sizes.desired, 9);
    assert.equal(read("!Ref AWS::NoValue").sizes.desired, undefined);
  });

  it("is unchecked when it is anything else", () => {
    for (const size of [
      "!Ref Absent",
      "!If [A, 1, 2]",
      "!ImportValue 5",
      "!Sub '${Size}'",
      "!FindInMap [A, !Ref B, C]",
      "'{{resolve:ssm:n}}'",
    ]) {
      assert.match(read(size).problem.cause, /unchecked/, size);
    }
    assert.match(read("!Ref Size", parameter("AWS::SSM::Parameter::Value<String>")).problem.cause, /unchecked/);
  });

  it("is unchecked when the group is not plainly under Resources", () => {
    const group = { G: { Type: "AWS::AutoScaling::AutoScalingGroup" } };
    const looped = JSON.stringify({ Resources: { "Fn::ForEach::Groups": ["Name", ["a"], group] } });
    for (const templateBody of [looped, JSON.stringify({ resources: group })]) {
      assert.match(groupsOf({ templateBody })[0].problem.cause, /unchecked/);
    }
  });

  it("survives a byte order mark and Windows line ends", () => {
    const templateBody = `\ufeff${template({ desired: 4 }).replaceAll("\n", "\r\n")}`;
    assert.equal(groupsOf({ templateBody })[0].sizes.desired, 4);
  });

  it("is unchecked, without quoting it, when the template does not parse", () => {
    const { problem } = read("[SECRET");

    assert.match(problem.cause, /^its template is unchecked, because it is not valid YAML or JSON \(line \d+\)$/);
  });
});
