declare namespace App {
  interface Locals {
    page?: import('../emit/pages/types.ts').Page;
  }
}
