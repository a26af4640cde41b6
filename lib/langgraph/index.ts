export { PrimitivesSaver } from "./saver";
export { PrimitivesStore } from "./store";
