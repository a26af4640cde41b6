export { DataTab as default } from "@/components/primitive/data-tab";
