// The part of Pulumi's protocol that the transform speaks. Pulumi's generated code drops the fields that it does not
// know, so what has to pass through whole is declared as bytes here.
import { parse, Reader } from "protobufjs";
import type { Props } from "../../core/model/values";

const { root } = parse(`
  syntax = "proto3";
  message Empty {}
  message Callback { string target = 1; string token = 2; bool acceptsByteString = 3; }
  message CallbackRequest { string token = 1; bytes request = 2; }
  message CallbackResponse { bytes response = 1; }
  message TransformRequest { string type = 1; string name = 2; string parent = 4; bytes props = 5; bytes options = 6; }
  message TransformResponse { bytes props = 1; bytes options = 2; }
  message Options {
    repeated string ignoreChanges = 3;
    repeated string replaceOnChanges = 4;
    string version = 5;
    repeated Alias aliases = 6;
    string provider = 7;
    string pluginDownloadUrl = 9;
    string deletedWith = 11;
    optional bool deleteBeforeReplace = 12;
    string importId = 17;
    repeated string replaceWith = 19;
    Value replacementTrigger = 20;
  }
  message Alias { string urn = 1; AliasSpec spec = 2; }
  message AliasSpec { string name = 1; string type = 2; string stack = 3; string project = 4; string parent = 5; bool noParent = 6; }
  message InvokeRequest { string token = 1; bytes args = 2; string provider = 3; string version = 4; string pluginDownloadUrl = 6; }
  message InvokeResponse { bytes result = 1; repeated bytes failures = 2; }
  message ReadRequest { string id = 1; string type = 2; string name = 3; string parent = 4; }
  message LogRequest { int32 severity = 1; string message = 2; string urn = 3; }
  message Struct { repeated Field fields = 1; }
  message Field { string key = 1; Value value = 2; }
  message List { repeated Value values = 1; }
  message Value {
    oneof kind { int32 nothing = 1; double number = 2; string text = 3; bool flag = 4; Struct struct = 5; List list = 6; }
  }
`);

const IGNORE_CHANGES_FIELD = 3;

/** Text that is not set is "". */
export interface Options {
  ignoreChanges: string[];
  replaceOnChanges: string[];
  version: string;
  aliases: { urn: string; spec: AliasSpec | null }[];
  /** `<urn>::<id>`, or "" for the default provider. */
  provider: string;
  pluginDownloadUrl: string;
  deletedWith: string;
  deleteBeforeReplace: boolean;
  importId: string;
  replaceWith: string[];
  replacementTrigger: Value | null;
}

export type AliasSpec = Record<"name" | "type" | "stack" | "project" | "parent", string> & { noParent: boolean };

interface Struct {
  fields: { key: string; value: Value }[];
}

interface Value {
  nothing?: 0;
  number?: number;
  text?: string;
  flag?: boolean;
  struct?: Struct;
  list?: { values: Value[] };
}

export interface Messages {
  Empty: object;
  Callback: { target: string; token: string; acceptsByteString: boolean };
  CallbackRequest: { token: string; request: Uint8Array };
  CallbackResponse: { response: Uint8Array };
  TransformRequest: { type: string; name: string; parent: string; props: Uint8Array; options: Uint8Array };
  TransformResponse: { props: Uint8Array; options: Uint8Array };
  Options: Options;
  InvokeRequest: { token: string; args: Uint8Array; provider: string; version: string; pluginDownloadUrl: string };
  InvokeResponse: { result: Uint8Array; failures: Uint8Array[] };
  ReadRequest: { id: string; type: string; name: string; parent: string };
  LogRequest: { severity: number; message: string; urn: string };
  Struct: Struct;
}

export function encode<Name extends keyof Messages>(name: Name, message: Partial<Messages[Name]>): Buffer {
  return Buffer.from(root.lookupType(name).encode(message).finish());
}

export function decode<Name extends keyof Messages>(name: Name, bytes: Uint8Array): Messages[Name] {
  // An absent bytes field is decoded as an empty array, which is no Uint8Array.
  const given = bytes.length > 0 ? bytes : Buffer.alloc(0);
  return root.lookupType(name).decode(given) as unknown as Messages[Name];
}

/** The encoded options with another ignoreChanges. Every other field keeps its bytes. */
export function withIgnoreChanges(options: Uint8Array, ignoreChanges: string[]): Buffer {
  const reader = Reader.create(Buffer.from(options));
  const others: Uint8Array[] = [];
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const tag = reader.uint32();
    reader.skipType(tag & 7);
    if (tag >>> 3 !== IGNORE_CHANGES_FIELD) others.push(reader.buf.subarray(start, reader.pos));
  }
  return Buffer.concat([...others, encode("Options", { ignoreChanges })]);
}

/** Secrets, unknown values and assets stay in the form that the engine gave them. */
export const decodeProps = (bytes: Uint8Array): Props => fromStruct(decode("Struct", bytes));

export const encodeProps = (props: Props): Buffer => encode("Struct", toStruct(props));

function fromStruct({ fields }: Struct): Props {
  return Object.fromEntries(fields.map(({ key, value }) => [key, fromValue(value)]));
}

function fromValue(value: Value): unknown {
  if (value.struct) return fromStruct(value.struct);
  if (value.list) return value.list.values.map(fromValue);
  const kind = (["number", "text", "flag"] as const).find((name) => Object.hasOwn(value, name));
  return kind ? value[kind] : null;
}

function toStruct(props: Props): Struct {
  const entries = Object.entries(props).filter(([, value]) => value !== undefined);
  return { fields: entries.map(([key, value]) => ({ key, value: toValue(value) })) };
}

function toValue(value: unknown): Value {
  if (typeof value === "number") return { number: value };
  if (typeof value === "string") return { text: value };
  if (typeof value === "boolean") return { flag: value };
  if (Array.isArray(value)) return { list: { values: value.map(toValue) } };
  return value === null ? { nothing: 0 } : { struct: toStruct(value as Props) };
}
