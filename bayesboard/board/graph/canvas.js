export default function ({ data, parentElement }) {
  parentElement.querySelector(".board").style.height = data.height;
  bus.onLibrary = () => parentElement.isConnected && (bus.board = parentElement.board ??= new bus.Board(parentElement)).update(data);
  if (bus.Board) bus.onLibrary();
  return whenRemoved(parentElement, () => parentElement.board?.destroy());
}
