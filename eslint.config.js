// Lint rules for the glasses app and its tests.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/", "glasses_app/vendor/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 120], "max-lines": ["error", 250] } },
  {
    files: ["glasses_app/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-console": "error",
      "no-restricted-globals": [
        "error",
        ...["clearTimeout", "clearInterval"].map((name) => ({
          name,
          message: "The SDK's timer ids collide with the browser's. Use device/time.js.",
        })),
      ],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Pane text must stay text. Use console/dom.js.",
        })),
      ],
    },
  },
  { files: ["glasses_app/console/capture.js"], languageOptions: { globals: globals.audioWorklet } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, window: "readonly" } } },
];
