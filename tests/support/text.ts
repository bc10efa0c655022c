export const toCrlf = (text) => text.replace(/\r?\n/g, '\r\n');
