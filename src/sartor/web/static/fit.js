// The fit that is asked for, and what the latest picture says of it. The sliders and the handles both show this.
export class Fit {
  asked = {};
  report = null;
  category = "top";
  apart = new Set(); // the controls whose left and right are set separately

  // `onChange` is told whether the user has let go.
  constructor(offers, onChange) {
    Object.assign(this, { offers, onChange });
  }

  get controls() {
    return this.offers[this.category].controls;
  }

  get styles() {
    return this.offers[this.category].styles;
  }

  control(field) {
    return this.controls[field.replace(/_(left|right)$/, "")];
  }

  fields(name) {
    return this.apart.has(name) ? this.controls[name].rows : [name];
  }

  own(field) {
    const rows = (this.controls[field]?.rows ?? [field]).map((name) => this.report?.[name]).filter(Boolean);
    return rows.length ? rows.reduce((sum, row) => sum + row.own, 0) / rows.length : null;
  }

  value(field) {
    const value = this.asked[field] ?? this.own(field);
    return value == null ? null : this.#held(field, value);
  }

  set(field, value, settled = true) {
    if (value == null) delete this.asked[field];
    else this.asked[field] = typeof value === "number" ? this.#held(field, value) : value;
    this.onChange(settled);
  }

  toggleSides(name) {
    const before = this.fields(name);
    const value = before.map((field) => this.asked[field]).find((each) => each != null);
    if (!this.apart.delete(name)) this.apart.add(name);
    before.forEach((field) => delete this.asked[field]);
    if (value != null) this.fields(name).forEach((field) => (this.asked[field] = value));
    this.onChange(true);
  }

  clear() {
    this.asked = {};
    this.apart.clear();
  }

  #held(field, value) {
    const { least, most } = this.control(field);
    return +Math.min(Math.max(value, least), most).toFixed(2);
  }
}
