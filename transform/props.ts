// Reads and changes the props that a transform is given, which hold outputs, secrets and unknown values.
import type { Kind } from "../core/kinds/kind";
import { at, isObject, type Props, SECRET_KEY, UNKNOWN } from "../core/model/values";
import type { Sdk } from "./sdk";

/** `apply` never fires on an unknown value, so an output has to be read through these. */
interface Output {
  isKnown: Promise<boolean>;
  isSecret: Promise<boolean>;
  promise(): Promise<unknown>;
}

const isOutput = (value: unknown): value is Output => at(value, "__pulumiOutput") === true;
const isWrapped = (value: unknown): value is { value: unknown } =>
  isObject(value) && !isOutput(value) && SECRET_KEY in value;
const isSecret = async (value: unknown) => (isOutput(value) ? value.isSecret : isWrapped(value));

/** One layer of output or secret, taken off. */
async function unwrap(value: unknown): Promise<unknown> {
  if (isOutput(value)) return (await value.isKnown) ? unwrap(await value.promise()) : UNKNOWN;
  if (isWrapped(value)) return unwrap(value.value);
  return at(value, "__pulumiUnknown") === true ? UNKNOWN : value;
}

export async function plain(wrapped: unknown): Promise<unknown> {
  const value = await unwrap(wrapped);
  if (Array.isArray(value)) return Promise.all(value.map(plain));
  if (!isObject(value) || value.__pulumiResource) return value;
  return Object.fromEntries(
    await Promise.all(Object.entries(value).map(async ([key, item]) => [key, await plain(item)] as const)),
  );
}

/** The props with another desired size. It is a secret if any size beside it is, since it may equal a bound. */
export async function withSize(pulumi: Sdk, props: Props, paths: Kind["paths"], size: unknown): Promise<Props> {
  const leafOf = (path: string) => path.split(".").at(-1) ?? path;
  const change = async (holder: Props) => {
    const secrets = await Promise.all(Object.values(paths).map((path) => isSecret(holder[leafOf(path)])));
    const value = size === UNKNOWN ? at(pulumi, "unknown") : size;
    return { ...holder, [leafOf(paths.desired)]: secrets.includes(true) ? pulumi.secret(value) : value };
  };
  const [key = "", nested] = paths.desired.split(".");
  if (!nested) return change(props);
  const block = await unwrap(props[key]);
  if (!isObject(block)) return props;
  return { ...props, [key]: (await isSecret(props[key])) ? pulumi.secret(await change(block)) : await change(block) };
}
