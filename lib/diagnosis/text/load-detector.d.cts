declare function loadDetector(): typeof import("eld/extrasmall").eld;
export = loadDetector;
