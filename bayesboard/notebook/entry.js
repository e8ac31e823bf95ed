// What widget.js asks the kernel for, with all that it imports.
export { Board as default } from "../board/standalone/board.js";
