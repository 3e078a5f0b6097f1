import js from "@eslint/js";
import globals from "globals";

// The page's files are plain scripts, joined into one. Each names what it takes and gives in a comment.
export default [js.configs.recommended, { languageOptions: { sourceType: "script", globals: globals.browser } }];
