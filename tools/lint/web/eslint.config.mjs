import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-undef": "off", // tsc knows the browser's names, and checks this.
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
