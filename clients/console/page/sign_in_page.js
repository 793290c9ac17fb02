// Asking for the password.
import { post } from "./api.js";
import { h, labelled, pageHeading } from "./dom.js";
import { refresh } from "./store.js";
import { attempt, errorLine } from "./widgets.js";

export function signInPage() {
  const error = errorLine();
  const password = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    "aria-describedby": error.id,
    "data-autofocus": "",
  });
  const onsubmit = async (event) => {
    event.preventDefault();
    await attempt(() => post("sign-in", { password: password.value }).then(refresh), error);
    password.select();
  };
  return {
    element: h(
      "form.card.sign-in",
      { onsubmit },
      h("img", { src: "icon.svg", alt: "" }),
      pageHeading("Shimmer"),
      labelled("Password", password),
      error,
      h("button.primary", {}, "Sign in"),
    ),
  };
}
