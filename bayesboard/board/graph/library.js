// Hands the canvas's code to the canvas, whichever of the two components arrives first.
export default function () {
  bus.Board = Board;
  bus.onLibrary?.();
}
