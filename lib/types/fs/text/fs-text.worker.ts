export { replaceText } from "./replace";
export { searchText } from "./search";
