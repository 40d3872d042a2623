// Values that JSON lacks. Each is an object that names its class, and holds its content under an
// empty key, which adds nothing to a field's name.

export const NEW = "$new";

/** @type {Record<string, (it: any) => unknown>} */
const MAKERS = {
  Date: (it) => new Date(it[""]),
  URL: (it) => new URL(it[""]),
  Set: (it) => new Set(it[""]),
  Map: (it) => new Map(it[""]),
  BigInt: (it) => BigInt(it[""]),
  Error: ({ [NEW]: _, ...it }) => Object.assign(new Error(it.message), it),
};

/** @type {(name: string, content: object) => object} */
export const instanceSchema = (name, content) => ({
  type: "object",
  properties: { [NEW]: { const: name }, "": content },
  required: [NEW, ""],
});

/** @type {(data: any) => unknown} */
export const revived = (data) => {
  if (Array.isArray(data)) return data.map(revived);
  if (data === null || typeof data !== "object") return data;
  const own = Object.fromEntries(Object.entries(data).map(([key, it]) => [key, revived(it)]));
  return Object.hasOwn(MAKERS, data[NEW]) ? MAKERS[data[NEW]](own) : own;
};

/**
 * `sample` as JSON. What JSON would lose is refused, as the function would not get what it expects.
 * @type {(sample: unknown, hasInstances: boolean) => any}
 */
export const written = (sample, hasInstances) => {
  /** @type {(this: Record<string, any>, key: string, json: unknown) => unknown} */
  const replace = function (key, json) {
    const value = this[key];
    const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (hasInstances && kind === "Error") {
      return { [NEW]: kind, name: value.name, message: value.message, ...value };
    }
    if (hasInstances && Object.hasOwn(MAKERS, kind)) {
      const content =
        kind === "BigInt" ? Number(value) : value[Symbol.iterator] ? [...value] : json;
      return { [NEW]: kind, "": content };
    }
    const getter = kind === "Object" && getterOf(value);
    const isPlain = /^(Object|Array|String|Number|Boolean|Null|Undefined)$/.test(kind);
    if (isPlain && !getter) return json;
    const what = getter
      ? `has the getter \`${getter}\``
      : `is ${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
    const remedy = "gate a function that makes it from plain data";
    throw new TypeError(`${key ? `\`${key}\`` : "a sample"} ${what}, which JSON loses: ${remedy}`);
  };
  return JSON.parse(JSON.stringify(sample, replace) ?? "null");
};

/** JSON reads only the getters that are enumerable, and an object's own. @param {object} object */
const getterOf = (object) => {
  for (let at = object; Object.getPrototypeOf(at) !== null; at = Object.getPrototypeOf(at)) {
    for (const [name, it] of Object.entries(Object.getOwnPropertyDescriptors(at))) {
      if (it.get && !(at === object && it.enumerable)) return name;
    }
  }
  return undefined;
};
