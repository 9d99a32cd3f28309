// Its tables take 80 MB, so a thread loads them only when a rule needs the name of a foreign language. That must be
// synchronous, and the package offers `require` no entry.
module.exports = () => require("../../../node_modules/eld/src/entries/static.extrasmall.js").eld;
