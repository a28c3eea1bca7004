// EKS in front of moto, which cannot upgrade or tag a node group, does not describe an update, and makes up a remote access.
import { scalingConfig } from "../cloud-model";
import { suffix } from "../cloud-resources";

const sizesIn = ({ minSize, maxSize, desiredSize }) => ({ min: minSize, max: maxSize, desired: desiredSize });
const UPDATED = { body: JSON.stringify({ update: { id: "update", status: "Successful" } }) };

export async function eks(aws, { method, path, body }, forward) {
  const request = body ? JSON.parse(body) : {};
  const [, cluster, name = request.nodegroupName, operation] =
    /^\/clusters\/([^/]+)\/node-groups(?:\/([^/?]+))?(?:\/(.*))?/.exec(path) ?? [];
  if (path.includes("/updates/")) return UPDATED;
  const named = (wanted) => [...aws.groups.values()].find(({ tags }) => tags["eks:nodegroup-name"] === wanted);
  if (path.startsWith("/tags/")) {
    // The ARN ends in <cluster>/<name>/<id>.
    Object.assign(named(decodeURIComponent(path).split("/").at(-2)).own.tags, request.tags);
    return { body: "{}" };
  }
  if (!name) return undefined;
  const group = named(name);

  if (method === "POST" && !operation) {
    const tags = { "eks:cluster-name": cluster, "eks:nodegroup-name": name };
    const { remoteAccess, launchTemplate, updateConfig, instanceTypes } = request;
    const sizes = aws.fit(sizesIn(request.scalingConfig));
    aws.addNamed(name, {
      ...sizes,
      name: `eks-${name}-${suffix()}`,
      tags,
      // EKS shows no instance type of its own for a group whose template has one.
      own: {
        remoteAccess,
        launchTemplate,
        updateConfig,
        ...(launchTemplate && { instanceTypes }),
        tags: request.tags ?? {},
      },
    });
    return forward(JSON.stringify({ ...request, launchTemplate: undefined }));
  }
  if (!group) return undefined;
  if (operation === "update-version") {
    const { version, releaseVersion, launchTemplate } = request;
    Object.assign(group.own, JSON.parse(JSON.stringify({ version, releaseVersion, launchTemplate })));
    aws.upgrade(group);
    return UPDATED;
  }
  if (operation === "update-config") {
    if (request.scalingConfig) aws.resize(group, sizesIn(request.scalingConfig));
    group.own.updateConfig = request.updateConfig ?? group.own.updateConfig;
    await forward(JSON.stringify({ ...request, updateConfig: undefined }));
    return UPDATED;
  }
  if (method === "DELETE") {
    aws.remove(group);
    return undefined;
  }
  const { nodegroup } = JSON.parse((await forward()).body);
  const resources = { autoScalingGroups: [{ name: group.name }] };
  return {
    body: JSON.stringify({ nodegroup: { ...nodegroup, ...group.own, resources, scalingConfig: scalingConfig(group) } }),
  };
}
