export interface Client {
  baseUrl: string;
  token: string;
  timeoutMs?: number;
}

export interface Parcel {
  postcode: string;
  country: string;
  grams: number;
}

export interface Rate {
  service: string;
  cents: number;
}
