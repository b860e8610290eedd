order.push(document.currentScript.dataset.name);
