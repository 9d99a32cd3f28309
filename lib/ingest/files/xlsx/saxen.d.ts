declare module "saxen" {
  type Decode = (text: string) => string;

  export class Parser {
    on(
      event: "openTag",
      listener: (name: string, getAttributes: () => Record<string, string>, decode: Decode) => void,
    ): this;
    on(event: "closeTag" | "cdata", listener: (nameOrText: string) => void): this;
    on(event: "text", listener: (text: string, decode: Decode) => void): this;
    write(xml: string): this;
    end(): void;
  }
}
