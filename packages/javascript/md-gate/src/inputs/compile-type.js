// Usage: node compile-type.js FILE NAME. Prints the JSON Schema of a type, with the project's own
// ts-json-schema-generator and the TypeScript that it resolves.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { NEW } from "./instances.js";

const GENERATOR = "ts-json-schema-generator";

/** @type {(file: string, name: string) => object} */
const schemaOf = (file, name) => {
  const require = createRequire(installed(file));
  const [generator, ts] = [require(installed(file)), require("typescript")];
  const program = ts.createProgram([file], compilerOptions(ts, file));
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(file);
  const [error] = source ? program.getSyntacticDiagnostics(source) : [];
  if (error) throw new Error(ts.flattenDiagnosticMessageText(error.messageText, " "));

  /** @type {(symbol: any) => any} */
  const target = (symbol) =>
    symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const module = source && checker.getSymbolAtLocation(source);
  const exported = module && checker.tryGetMemberInModuleExports(name, module);
  const symbol = target(exported ?? source?.locals?.get(name));
  const root = symbol?.declarations?.find((/** @type {any} */ it) => !ts.isVariableDeclaration(it));
  if (!root) throw new Error(`the file has no type \`${name}\``);

  const config = {
    ...generator.DEFAULT_CONFIG,
    expose: "none",
    topRef: false,
    sortProps: false,
    functions: "hide",
  };
  const parser = generator.createParser(program, config, (/** @type {any} */ chain) => {
    chain.addNodeParser(refusals(ts, program, (it) => target(checker.getSymbolAtLocation(it))));
    chain.addNodeParser(builtIns(generator, chain, (it) => builtInName(ts, program, it)));
  });
  const formatter = generator.createFormatter(config);
  const schemas = new generator.SchemaGenerator(program, parser, formatter, config);
  return schemas.createSchemaFromNodes([root]);
};

/** @type {(file: string) => string} */
const installed = (file) => {
  try {
    return createRequire(file).resolve(GENERATOR);
  } catch {
    throw new Error(`it needs \`npm install --save-dev typescript ${GENERATOR}\``);
  }
};

/** Those of the nearest tsconfig.json. @type {(ts: any, file: string) => object} */
const compilerOptions = (ts, file) => {
  const path = ts.findConfigFile(dirname(file), ts.sys.fileExists);
  const onUnRecoverableConfigFileDiagnostic = (/** @type {any} */ it) => {
    throw new Error(ts.flattenDiagnosticMessageText(it.messageText, " "));
  };
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic };
  const own = path && ts.getParsedCommandLineOfConfigFile(path, {}, host).options;
  const usual = { target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.Preserve, types: [] };
  return { ...(own || usual), allowJs: true, noEmit: true };
};

/** @type {(ts: any, program: any, node: any) => string | undefined} */
const builtInName = (ts, program, node) => {
  if (node.kind === ts.SyntaxKind.BigIntKeyword) return "BigInt";
  if (!ts.isTypeReferenceNode(node)) return undefined;
  const symbol = program.getTypeChecker().getSymbolAtLocation(node.typeName);
  const isBuiltIn = (/** @type {any} */ it) =>
    program.isSourceFileDefaultLibrary(it.getSourceFile()) ||
    it.getSourceFile().fileName.includes("/@types/node/");
  return symbol?.declarations?.some(isBuiltIn)
    ? symbol.name.replace(/^Readonly(?=Map|Set)/, "")
    : undefined;
};

/**
 * The generator would give a string or an empty object for these.
 * @type {(generator: any, chain: any, nameOf: (node: any) => string | undefined) => object}
 */
const builtIns = (generator, chain, nameOf) => {
  const { AnnotatedType, ArrayType, LiteralType, NumberType, StringType, TupleType } = generator;
  /** @type {(format: string) => unknown} */
  const spelled = (format) => new AnnotatedType(new StringType(), { format }, false);
  /** @type {Record<string, (types: any[]) => Record<string, unknown>>} */
  const members = {
    Date: () => ({ "": spelled("date-time") }),
    URL: () => ({ "": spelled("uri") }),
    BigInt: () => ({ "": new AnnotatedType(new NumberType(), { multipleOf: 1 }, false) }),
    Set: ([item]) => ({ "": new ArrayType(item) }),
    Map: (pair) => ({ "": new ArrayType(new TupleType(pair)) }),
    Error: () => ({ name: new StringType(), message: new StringType() }),
  };
  return {
    supportsNode: (/** @type {any} */ node) => Object.hasOwn(members, nameOf(node) ?? ""),
    createType: (/** @type {any} */ node, /** @type {unknown} */ context) => {
      const name = nameOf(node) ?? "";
      const types = [...(node.typeArguments ?? [])].map((it) => chain.createType(it, context));
      const all = Object.entries({ [NEW]: new LiteralType(name), ...members[name](types) });
      const properties = all.map(([key, type]) => new generator.ObjectProperty(key, type, true));
      const id = `${name}<${types.map((it) => it.getId())}>`;
      return new generator.ObjectType(id, [], properties, true);
    },
  };
};

/**
 * The generator would leave these out, or take them for any value, and say nothing.
 * @type {(ts: any, program: any, symbolAt: (node: any) => any) => object}
 */
const refusals = (ts, program, symbolAt) => {
  const isOwn = (/** @type {any} */ it) => !program.isSourceFileDefaultLibrary(it.getSourceFile());
  /** @type {(node: any) => string | undefined} */
  const fault = (node) => {
    if (node.pos < 0) return undefined;
    if (ts.isTypeReferenceNode(node) && !symbolAt(node.typeName)?.declarations?.length) {
      return `the type \`${node.typeName.getText()}\` is not found`;
    }
    const isFunction = (/** @type {any} */ it) =>
      ts.isMethodSignature(it) || (it.type && ts.isFunctionTypeNode(it.type));
    const isLost = (/** @type {any} */ it) =>
      it.name && (ts.isGetAccessor(it) || (isFunction(it) && !it.questionToken));
    const lost = isOwn(node) && node.members?.find(isLost);
    if (!lost) return undefined;
    const what = ts.isGetAccessor(lost) ? "getter" : "function";
    return `the gate cannot make the ${what} \`${lost.name.getText()}\`: name a type without it, and gate a function that adds it`;
  };
  return {
    supportsNode: (/** @type {unknown} */ node) => fault(node) !== undefined,
    createType: (/** @type {unknown} */ node) => {
      throw new Error(fault(node));
    },
  };
};

/**
 * An object that does not forbid other keys has an index signature of `any`. One that does may
 * still have them at run time, and so may a sample.
 * @type {(key: string, value: any) => unknown}
 */
const withOtherKeys = (_, value) => {
  if (value?.type !== "object" || value.properties?.[NEW]) return value;
  const { additionalProperties = {}, ...rest } = value;
  return additionalProperties === false ? rest : { ...rest, additionalProperties };
};

try {
  const [file = "", name = ""] = process.argv.slice(2);
  process.stdout.write(JSON.stringify(schemaOf(file, name), withOtherKeys));
} catch (error) {
  // The generator wraps what a parser throws.
  let cause = Object(error);
  while (cause.cause) cause = Object(cause.cause);
  process.stderr.write(String(cause.message));
  process.exitCode = 1;
}
