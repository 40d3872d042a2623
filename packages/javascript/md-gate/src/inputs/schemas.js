// The schemas of validation libraries: what they allow, and what they make of an input.
import { createRequire } from "node:module";
import { fromZod3 } from "./zod3.js";

/** @type {(schema: any, test: string) => object} */
export const jsonSchemaOf = (schema, test) => {
  const standard = schema["~standard"];
  if (standard?.jsonSchema) return standard.jsonSchema.input({ target: "draft-2020-12" });
  if (schema._def?.typeName) return fromZod3(schema);
  // zod 4 before 4.2, and zod/mini.
  if (schema._zod) return createRequire(test)("zod/v4/core").toJSONSchema(schema, { io: "input" });
  if (!standard) return schema;
  throw new TypeError("this schema does not convert itself: pass its JSON Schema as `schema`");
};

/** @type {(schema: any, data: unknown) => Promise<{ value: unknown } | { refusal: unknown }>} */
export const parsed = async (schema, data) => {
  if (schema?.["~standard"]) {
    const { issues, value } = await schema["~standard"].validate(data);
    return issues ? { refusal: issues[0]?.message } : { value };
  }
  // zod before 3.24.
  if (schema?._def?.typeName) {
    const { error, data: value } = await schema.safeParseAsync(data);
    return error ? { refusal: error.issues[0]?.message } : { value };
  }
  return { value: data };
};
