export { HistoryTab as default } from "@/components/history/history-tab";
