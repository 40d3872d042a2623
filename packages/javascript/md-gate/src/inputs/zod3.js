// The JSON Schema of what a zod 3 schema takes. That version has no converter of its own.
import { instanceSchema } from "./instances.js";

/** @type {(text: string) => string} */
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** @type {Record<string, (check: any) => object>} */
const STRING_CHECKS = {
  min: (it) => ({ minLength: it.value }),
  max: (it) => ({ maxLength: it.value }),
  length: (it) => ({ minLength: it.value, maxLength: it.value }),
  regex: (it) => ({ pattern: (it.regex.ignoreCase ? "(?i)" : "") + it.regex.source }),
  startsWith: (it) => ({ pattern: `^${literal(it.value)}` }),
  endsWith: (it) => ({ pattern: `${literal(it.value)}$` }),
  includes: (it) => ({ pattern: literal(it.value) }),
  url: () => ({ format: "uri" }),
  datetime: (it) => ({
    format: "date-time",
    default: `2030-01-02T03:04:05${it.precision ? ".".padEnd(it.precision + 1, "0") : ""}Z`,
  }),
  time: () => ({ pattern: "^03:04:05$" }),
  ip: (it) => ({ format: it.version === "v6" ? "ipv6" : "ipv4" }),
  cidr: (it) => ({ format: it.version === "v6" ? "cidrv6" : "cidrv4" }),
  cuid: () => ({ pattern: "^c[^\\s-]{8,}$" }),
  cuid2: () => ({ pattern: "^[0-9a-z]+$" }),
  ulid: () => ({ pattern: "^[0-9A-HJKMNP-TV-Z]{26}$" }),
  nanoid: () => ({ pattern: "^[a-zA-Z0-9_-]{21}$" }),
  trim: () => ({}),
  toLowerCase: () => ({}),
  toUpperCase: () => ({}),
};

/** @type {Record<string, (check: any) => object>} */
const NUMBER_CHECKS = {
  int: () => ({ type: "integer" }),
  min: (it) => ({ [it.inclusive ? "minimum" : "exclusiveMinimum"]: Number(it.value) }),
  max: (it) => ({ [it.inclusive ? "maximum" : "exclusiveMaximum"]: Number(it.value) }),
  multipleOf: (it) => ({ multipleOf: Number(it.value) }),
};

/** @type {(type: string, parts: object[]) => object} */
const allOf = (type, parts) => (parts.length > 0 ? { type, allOf: parts } : { type });

/** @type {(root: unknown) => object} */
export const fromZod3 = (root) => {
  /** @type {Map<unknown, string>} */
  const lazy = new Map();
  /** @type {Record<string, object>} */
  const $defs = {};

  /** @type {(schema: any, path: string) => object} */
  const convert = ({ _def: def }, path) => {
    const of = (/** @type {unknown} */ inner) => convert(inner, path);
    /** @type {(items: object, least: any, most: any) => object} */
    const list = (items, least, most) => ({
      type: "array",
      items,
      minItems: least?.value,
      maxItems: most?.value,
    });
    const numbers = () =>
      def.checks.map((/** @type {any} */ it) => NUMBER_CHECKS[it.kind]?.(it) ?? {});
    const kind = def.typeName.slice("Zod".length);
    switch (kind) {
      case "String": {
        const check = (/** @type {any} */ it) =>
          STRING_CHECKS[it.kind]?.(it) ?? { format: it.kind };
        return allOf("string", def.checks.map(check));
      }
      case "Number":
        return allOf("number", numbers());
      case "BigInt":
        return instanceSchema(kind, allOf("integer", numbers()));
      case "Boolean":
      case "Null":
        return { type: kind.toLowerCase() };
      case "Any":
      case "Unknown":
        return {};
      case "Never":
      case "Undefined":
      case "Void":
        return { enum: [] };
      case "Date":
        return instanceSchema(kind, { type: "string", format: "date-time" });
      case "Literal":
        return { const: def.value };
      case "Enum":
        return { enum: def.values };
      case "NativeEnum": {
        // A numeric enum also maps each number back to its name.
        const isValue = (/** @type {any} */ it) => typeof def.values[it] !== "number";
        return {
          enum: Object.keys(def.values)
            .filter((it) => isValue(def.values[it]))
            .map((it) => def.values[it]),
        };
      }
      case "Array":
        return list(
          of(def.type),
          def.exactLength ?? def.minLength,
          def.exactLength ?? def.maxLength,
        );
      case "Set":
        return instanceSchema(kind, list(of(def.valueType), def.minSize, def.maxSize));
      case "Map": {
        const entry = { prefixItems: [of(def.keyType), of(def.valueType)] };
        return instanceSchema(kind, { type: "array", items: entry });
      }
      case "Tuple":
        return {
          type: "array",
          prefixItems: def.items.map(of),
          items: def.rest ? of(def.rest) : undefined,
        };
      case "Record":
        return {
          type: "object",
          propertyNames: of(def.keyType),
          additionalProperties: of(def.valueType),
        };
      case "Object": {
        const members = Object.entries(def.shape());
        const isLoose = def.unknownKeys === "passthrough" || undefined;
        return {
          type: "object",
          properties: Object.fromEntries(members.map(([key, it]) => [key, convert(it, key)])),
          required: members.filter(([, it]) => !isOptional(it)).map(([key]) => key),
          additionalProperties:
            def.catchall._def.typeName === "ZodNever" ? isLoose : of(def.catchall),
        };
      }
      case "Union":
      case "DiscriminatedUnion":
        return { anyOf: [...def.options.values()].map(of) };
      case "Intersection":
        return { allOf: [of(def.left), of(def.right)] };
      case "Nullable":
        return { anyOf: [of(def.innerType), { type: "null" }] };
      case "Optional":
      case "Default":
      case "Catch":
      case "Readonly":
      case "Branded":
      case "Effects":
      case "Pipeline":
        return of(def.innerType ?? def.type ?? def.schema ?? def.in);
      case "Lazy": {
        if (!lazy.has(def.getter)) {
          if (lazy.size >= 1000) throw new TypeError(`the schema of \`${path}\` has no end`);
          const name = `lazy${lazy.size}`;
          lazy.set(def.getter, name);
          $defs[name] = of(def.getter());
        }
        return { $ref: `#/$defs/${lazy.get(def.getter)}` };
      }
      default:
        throw new TypeError(`the gate cannot make a ${def.typeName} for \`${path}\``);
    }
  };
  return { ...convert(root, "."), $defs };
};

/** `isOptional` throws for an asynchronous refinement. @param {any} schema */
const isOptional = (schema) => {
  try {
    return schema.isOptional();
  } catch {
    return false;
  }
};
