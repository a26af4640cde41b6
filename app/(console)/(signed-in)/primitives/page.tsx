export { PrimitivesPage as default } from "@/components/primitive/primitives-page";
