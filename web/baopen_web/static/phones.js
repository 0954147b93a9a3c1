/** The QR codes that bring a phone to this server. */

import { request } from "./api.js";
import { div, element, folded, paragraph } from "./dom.js";
import { say } from "./setup.js";
import { openSheet } from "./sheet.js";

export async function showPhoneCodes() {
  /** @type {{phones: {address: string, code: string}[]}} */
  const { phones } = await request("phones", null);
  const [likeliest, ...others] = phones.map(({ address, code }) =>
    div("phone", element("img", { src: code, alt: say("web.qr_code") }), paragraph("note", address)),
  );
  openSheet(
    say("web.on_phone"),
    paragraph("", say("web.scan")),
    likeliest,
    paragraph("note", say("web.firewall")),
    others.length > 0 && folded(say("web.other_addresses"), ...others),
  );
}
