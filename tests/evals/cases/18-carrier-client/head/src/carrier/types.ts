export interface Client {
  baseUrl: string;
  token: string;
  timeoutMs?: number;
}

export interface Parcel {
  postcode: string;
  country: string;
  grams: number;
  signature?: boolean;
}

export interface Rate {
  service: string;
  cents: number;
}

export interface Call {
  path: string;
  body: unknown;
  attempts?: number;
  idempotencyKey?: string;
}
