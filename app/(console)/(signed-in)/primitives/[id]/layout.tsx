export { PrimitiveFrame as default } from "@/components/primitive/frame";
