// Both module forms can load this file, and `import.meta` exists in only one.
exports.folder = __dirname;
