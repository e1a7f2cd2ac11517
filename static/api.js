// Swagger UI leaves its introduction outside every landmark, where a screen reader's shortcuts miss it.

const introduce = () => document.querySelector(".information-container")?.setAttribute("role", "banner");
new MutationObserver(introduce).observe(document.body, { childList: true, subtree: true });
introduce();
