//! One end of a channel. It is native, since the two ends may be in realms that must share no object.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use js::HostKind;

use crate::bindings::*;
use crate::clone::Message;
use crate::idl::{from_handle, to_handle};

#[derive(Default)]
struct Endpoint {
    peer: RefCell<Weak<Endpoint>>,
    waiting: RefCell<VecDeque<Rc<Message>>>,
    /// Is called in its realm with the handle of each message.
    receiver: RefCell<Option<(Rc<Realm>, Value)>>,
}

pub static NATIVES: &[Member] = &[
    method("createEndpoints", 0, |c| {
        let [first, second] = [(); 2].map(|()| Rc::<Endpoint>::default());
        first.peer.replace(Rc::downgrade(&second));
        second.peer.replace(Rc::downgrade(&first));
        c.ret([first, second].map(|endpoint| c.host_object(HostKind::Plain, &Value::NULL, endpoint)).to_vec())
    }),
    method("write", 2, |c| Ok(to_handle(c, Message::write(c, &c.value(0), &c.value(1))?))),
    method("read", 1, |c| {
        let (data, ports) = from_handle::<Message>(&c.value(0))?.read(c)?;
        c.record(&[("data", data), ("ports", ports)])
    }),
    method("send", 2, |c| {
        if let Some(peer) = endpoint(c)?.peer.borrow().upgrade() {
            peer.waiting.borrow_mut().push_back(from_handle(&c.value(1))?);
            peer.wake();
        }
        c.ret(())
    }),
    method("receive", 2, |c| {
        let endpoint = endpoint(c)?;
        if endpoint.receiver.borrow().is_none() {
            endpoint.receiver.replace(Some((c.handle(), c.callback(1)?)));
            (0..endpoint.waiting.borrow().len()).for_each(|_| endpoint.wake());
        }
        c.ret(())
    }),
    method("stopReceiving", 1, |c| c.ret(drop(endpoint(c)?.receiver.take()))),
    // What the peer has already been sent still reaches it.
    method("disentangle", 1, |c| {
        let endpoint = endpoint(c)?;
        endpoint.peer.take().upgrade().inspect(|peer| drop(peer.peer.take()));
        c.ret(drop((endpoint.waiting.take(), endpoint.receiver.take())))
    }),
];

fn endpoint(c: &Call) -> Result<Rc<Endpoint>> {
    from_handle(&c.value(0))
}

impl Endpoint {
    /// Queues the delivery of one message.
    fn wake(self: &Rc<Self>) {
        let (Some((realm, receiver)), endpoint) = (self.receiver.borrow().clone(), self.clone()) else {
            return;
        };
        realm.queue_task(move |cx| {
            let is_same = endpoint.receiver.borrow().as_ref().is_some_and(|(_, now)| *now == receiver);
            let message = is_same.then(|| endpoint.waiting.borrow_mut().pop_front()).flatten();
            let handle = message.map(|message| cx.host_object(HostKind::Plain, &Value::NULL, message));
            handle.inspect(|handle| {
                drop(cx.invoke(&receiver, &Value::UNDEFINED, std::slice::from_ref(handle)))
            });
            Ok(())
        });
    }
}

impl Drop for Endpoint {
    /// A message can hold a port with a message that holds a port, to any depth.
    fn drop(&mut self) {
        while let Some(message) = self.waiting.get_mut().pop_back() {
            for handle in Rc::into_inner(message).into_iter().flat_map(Message::into_handles) {
                if let Some(mut inner) = handle.downcast::<Self>().ok().and_then(Rc::into_inner) {
                    self.waiting.get_mut().append(inner.waiting.get_mut());
                }
            }
        }
    }
}
